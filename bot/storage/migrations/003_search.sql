-- The search index. All of it is derived from lines and memories.

-- A line whose present wording is not in the index. Each change issues a new ticket.
CREATE TABLE lines_to_index (
    ticket INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    campaign_id INTEGER NOT NULL,
    line_id INTEGER NOT NULL UNIQUE
);
CREATE INDEX lines_to_index_by_campaign ON lines_to_index (campaign_id);

INSERT INTO lines_to_index (server_id, campaign_id, line_id)
SELECT l.server_id, s.campaign_id, l.id FROM lines l JOIN salons s ON s.id = l.salon_id
WHERE l.text != '' AND l.kind != 'notice' ORDER BY l.id;

-- A short line, or a piece of a long one.
CREATE TABLE passages (
    id INTEGER PRIMARY KEY,  -- its line's id times 1024, plus its place in that line
    server_id INTEGER NOT NULL,
    campaign_id INTEGER NOT NULL,
    audience_id INTEGER NOT NULL,
    public INTEGER NOT NULL,
    speaker TEXT NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    words TEXT NOT NULL,  -- each marked with the campaign, so that no search wades through another's
    model TEXT NOT NULL,  -- that made the vector; empty while there is none
    vector BLOB
);
CREATE INDEX passages_by_campaign ON passages (campaign_id);
CREATE INDEX passages_by_model ON passages (campaign_id, model);
-- A search looks up the audience of every match, and this is a hundredth of the table's size.
CREATE INDEX passage_audiences ON passages (id, audience_id);

-- These only list the passages that hold a word. Ranking is done over one viewer's passages, since bm25() would
-- draw its statistics from everyone's.
CREATE VIRTUAL TABLE public_words USING fts5(words, content='', tokenize='ascii', detail=none, columnsize=0);
CREATE VIRTUAL TABLE private_words USING fts5(words, content='', tokenize='ascii', detail=none, columnsize=0);

CREATE TRIGGER list_words AFTER INSERT ON passages
BEGIN
    INSERT INTO public_words (rowid, words) SELECT new.id, new.words WHERE new.public;
    INSERT INTO private_words (rowid, words) SELECT new.id, new.words WHERE NOT new.public;
END;

CREATE TRIGGER unlist_words AFTER DELETE ON passages
BEGIN
    INSERT INTO public_words (public_words, rowid, words) SELECT 'delete', old.id, old.words WHERE old.public;
    INSERT INTO private_words (private_words, rowid, words) SELECT 'delete', old.id, old.words WHERE NOT old.public;
END;

CREATE TRIGGER index_new_line AFTER INSERT ON lines
WHEN new.text != '' AND new.kind != 'notice'
BEGIN
    INSERT INTO lines_to_index (server_id, campaign_id, line_id)
    SELECT server_id, campaign_id, new.id FROM salons WHERE id = new.salon_id;
END;

CREATE TRIGGER index_changed_line AFTER UPDATE OF text, speaker ON lines
WHEN (old.text != new.text OR old.speaker != new.speaker) AND new.kind != 'notice'
BEGIN
    DELETE FROM passages WHERE id BETWEEN old.id * 1024 AND old.id * 1024 + 1023;
    DELETE FROM lines_to_index WHERE line_id = old.id;
    INSERT INTO lines_to_index (server_id, campaign_id, line_id)
    SELECT server_id, campaign_id, new.id FROM salons WHERE id = new.salon_id;
END;

-- Every memory has a row, so that those which lack a vector are found without reading the rest.
CREATE TABLE memory_vectors (
    memory_id INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    server_id INTEGER NOT NULL,
    model TEXT NOT NULL DEFAULT '',
    vector BLOB
);
CREATE INDEX memory_vectors_by_model ON memory_vectors (server_id, model);
INSERT INTO memory_vectors (memory_id, server_id) SELECT id, server_id FROM memories;

-- Counts changes to a character's memories, so that a turn need not read them all again.
ALTER TABLE characters ADD COLUMN memory_revision INTEGER NOT NULL DEFAULT 0;

CREATE TRIGGER index_new_memory AFTER INSERT ON memories
BEGIN
    INSERT INTO memory_vectors (memory_id, server_id) VALUES (new.id, new.server_id);
    UPDATE characters SET memory_revision = memory_revision + 1 WHERE id = new.character_id;
END;

CREATE TRIGGER index_changed_memory AFTER UPDATE ON memories
BEGIN
    UPDATE memory_vectors SET model = '', vector = NULL WHERE memory_id = new.id AND old.text != new.text;
    UPDATE characters SET memory_revision = memory_revision + 1 WHERE id = new.character_id;
END;

CREATE TRIGGER index_deleted_memory AFTER DELETE ON memories
BEGIN
    UPDATE characters SET memory_revision = memory_revision + 1 WHERE id = old.character_id;
END;

CREATE TRIGGER index_embedded_memory AFTER UPDATE ON memory_vectors
BEGIN
    UPDATE characters SET memory_revision = memory_revision + 1
    WHERE id = (SELECT character_id FROM memories WHERE id = new.memory_id);
END;
