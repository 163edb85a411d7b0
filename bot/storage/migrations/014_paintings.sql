ALTER TABLE salons ADD COLUMN lantern TEXT NOT NULL DEFAULT '{}';

-- The Lantern's queue and its outbox. It is apart from the lines' outbox, so that no reply waits for an upload.
CREATE TABLE paintings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL REFERENCES salons,
    genre TEXT NOT NULL,
    progress TEXT NOT NULL DEFAULT 'wanted',
    subject TEXT NOT NULL,
    asked_at REAL NOT NULL,
    after_line INTEGER NOT NULL,  -- the newest line of any Salon at the time
    account_id INTEGER,
    character_id INTEGER REFERENCES characters,
    line_id INTEGER REFERENCES lines,  -- the reply that asked for it
    told_in INTEGER REFERENCES lines,  -- the Host's line that told the cast of it
    drawn_from TEXT NOT NULL DEFAULT '[]',  -- the accounts whose words went into it
    motif TEXT,
    begun INTEGER NOT NULL DEFAULT 0,  -- it may have been paid for
    retry_at REAL,  -- when one that failed may be wanted again
    sent_after INTEGER,
    message_id INTEGER,
    withdrawn INTEGER NOT NULL DEFAULT 0,  -- its post is to be removed, and then its row
    jpeg BLOB  -- until it is posted; a portrait's stays, for other Salons
);
CREATE INDEX paintings_by_salon ON paintings (salon_id, genre);
CREATE INDEX paintings_due ON paintings (salon_id) WHERE withdrawn OR progress IN ('wanted', 'painted');
CREATE INDEX paintings_by_line ON paintings (line_id) WHERE line_id IS NOT NULL;
CREATE INDEX paintings_by_motif ON paintings (motif, salon_id) WHERE motif IS NOT NULL;

CREATE TRIGGER forget_withdrawn_painting AFTER UPDATE OF withdrawn ON paintings WHEN new.withdrawn
BEGIN
    UPDATE paintings SET subject = '', jpeg = NULL, account_id = NULL, motif = NULL, drawn_from = '[]'
    WHERE id = new.id;
    UPDATE lines SET text = '', struck = 1 WHERE id = new.told_in AND text != '';
END;

CREATE TRIGGER withdraw_erased_painting AFTER UPDATE OF done ON erasures WHEN new.done
BEGIN
    UPDATE paintings SET withdrawn = 1
    WHERE server_id = new.server_id AND new.account_id IN (SELECT value FROM json_each(drawn_from));
END;

-- A trigger, so that a rewind, a strike and a deleted message all take a reply's picture along.
CREATE TRIGGER withdraw_struck_painting AFTER UPDATE OF text ON lines WHEN new.kind = 'character' AND new.text = ''
BEGIN
    UPDATE paintings SET withdrawn = 1 WHERE line_id = new.id;
END;

CREATE TRIGGER withdraw_deleted_sitter AFTER UPDATE OF deleted ON characters WHEN new.deleted
BEGIN
    UPDATE paintings SET withdrawn = 1 WHERE character_id = new.id AND (genre = 'portrait' OR progress != 'posted');
END;
