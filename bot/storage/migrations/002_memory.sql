-- Chapters and readings are the staff's queue as well as its notes: a row that is not done is a job.
-- `due_at` is when to try it; NULL while it waits for a GM. `revision` counts changes to its sources.

CREATE TABLE chapters (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL REFERENCES salons,
    audience_id INTEGER NOT NULL REFERENCES audiences,
    level INTEGER NOT NULL,  -- 0 is made from lines; any other, from chapters of the level below
    parent_id INTEGER REFERENCES chapters,
    first_line INTEGER NOT NULL,
    last_line INTEGER NOT NULL,
    told_after INTEGER NOT NULL,  -- a prompt has it once its word-for-word part starts after this line
    minutes TEXT,
    done INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0,
    due_at REAL
);
CREATE INDEX chapters_by_parent ON chapters (parent_id, salon_id);
CREATE INDEX chapters_by_span ON chapters (audience_id, last_line);
CREATE INDEX chapters_to_do ON chapters (salon_id) WHERE NOT done;

-- One character's reading of its own view of a span, from which its memories come.
CREATE TABLE readings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL REFERENCES salons,
    character_id INTEGER NOT NULL REFERENCES characters,
    first_line INTEGER NOT NULL,
    last_line INTEGER NOT NULL,
    done INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0,
    due_at REAL
);
CREATE INDEX readings_by_span ON readings (salon_id, last_line);
CREATE INDEX readings_by_character ON readings (character_id);
CREATE INDEX readings_to_do ON readings (salon_id) WHERE NOT done;

ALTER TABLE salons ADD COLUMN chaptered_through INTEGER NOT NULL DEFAULT 0;

-- A GM's word on the state of the scene. It has the audience of the Host's line that announced it.
CREATE TABLE scene_corrections (
    line_id INTEGER PRIMARY KEY REFERENCES lines,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL REFERENCES salons,
    scene TEXT NOT NULL
);
CREATE INDEX corrections_by_salon ON scene_corrections (salon_id);

CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    character_id INTEGER NOT NULL REFERENCES characters,
    campaign_id INTEGER REFERENCES campaigns,
    reading_id INTEGER REFERENCES readings,  -- NULL once a GM has written or rewritten it
    about TEXT NOT NULL,
    nature TEXT NOT NULL,
    text TEXT NOT NULL,
    stated_limit TEXT NOT NULL DEFAULT '',  -- of a proposal or an agreement; its text has it too
    provenance TEXT NOT NULL DEFAULT 'manual',
    importance REAL NOT NULL,
    pinned INTEGER NOT NULL DEFAULT 0,
    noted_at REAL NOT NULL,
    source_ids TEXT NOT NULL DEFAULT '[]',
    behind INTEGER,  -- the memory that stands in its place
    is_repeat INTEGER NOT NULL DEFAULT 0  -- of that one; otherwise that one replaced it
);
CREATE INDEX memories_standing ON memories (character_id, campaign_id) WHERE behind IS NULL;
CREATE INDEX memories_behind ON memories (behind) WHERE behind IS NOT NULL;
CREATE INDEX memories_by_reading ON memories (reading_id);

-- A word of a memory that its source lines lack, and a line that it may have come from.
CREATE TABLE borrowings (
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    word TEXT NOT NULL,
    line_id INTEGER NOT NULL,
    server_id INTEGER NOT NULL,
    PRIMARY KEY (memory_id, word, line_id)
) WITHOUT ROWID;
CREATE INDEX borrowings_by_line ON borrowings (line_id);

-- When a memory loses its source, the best of those behind it steps forward: a repeat, else what it had replaced.
CREATE TRIGGER step_forward AFTER DELETE ON memories
BEGIN
    UPDATE memories SET
        behind = nullif(coalesce(old.behind, heir.id), memories.id),
        is_repeat = is_repeat AND iif(old.behind IS NULL, heir.id != memories.id, old.is_repeat)
    FROM (SELECT id FROM memories WHERE behind = old.id ORDER BY is_repeat DESC, id DESC LIMIT 1) AS heir
    WHERE behind = old.id;
END;

-- A trigger, so that no way of changing a line can leave its old words in a note.
CREATE TRIGGER forget_changed_line AFTER UPDATE OF text ON lines
WHEN old.text != new.text AND old.kind != 'notice'
BEGIN
    UPDATE chapters SET minutes = NULL, revision = revision + 1, due_at = iif(done, 0, due_at), done = 0, attempts = 0
    WHERE audience_id = old.audience_id AND last_line >= old.id AND first_line <= old.id;

    DELETE FROM scene_corrections WHERE line_id = old.id;

    -- A pinned memory goes only with the lines that it rests on, or a mended typo nearby would undo the GM's work.
    DELETE FROM memories WHERE reading_id IN (
        SELECT id FROM readings WHERE salon_id = old.salon_id AND last_line >= old.id AND first_line <= old.id
            AND character_id IN (SELECT character_id FROM audience_members WHERE audience_id = old.audience_id)
    ) AND (NOT pinned OR old.id IN (SELECT value FROM json_each(source_ids)));
    UPDATE readings SET revision = revision + 1, due_at = iif(done, 0, due_at), done = 0, attempts = 0
    WHERE id IN (
        SELECT id FROM readings WHERE salon_id = old.salon_id AND last_line >= old.id AND first_line <= old.id
            AND character_id IN (SELECT character_id FROM audience_members WHERE audience_id = old.audience_id)
        UNION SELECT m.reading_id FROM borrowings b JOIN memories m ON m.id = b.memory_id WHERE b.line_id = old.id
    );
    DELETE FROM memories WHERE id IN (SELECT memory_id FROM borrowings WHERE line_id = old.id);
END;
