-- An import under way. Until it is published, its campaign belongs to server 0 and its characters count as deleted.
CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    campaign_id INTEGER NOT NULL,
    workshop TEXT NOT NULL,  -- the hidden folder on the server's shelf, and the folder of its hidden characters
    blocks TEXT NOT NULL,  -- by table, the first and last of the ids that are set aside for it
    moves TEXT,  -- once published: each vault in the workshop, and its folder on the shelf
    target_id INTEGER  -- once published: the campaign that has its scenes, if there are any
);

-- Only a file says that this line's account wrote it.
ALTER TABLE lines ADD COLUMN imported INTEGER NOT NULL DEFAULT 0;

-- Its Salon is closed and has channel 0 until a GM loads it.
CREATE TABLE imported_scenes (
    salon_id INTEGER PRIMARY KEY REFERENCES salons,
    server_id INTEGER NOT NULL,
    title TEXT NOT NULL,
    terms TEXT  -- if it is to open as an Enclave
);
CREATE INDEX imported_scenes_by_server ON imported_scenes (server_id);

-- Players who, a file says, were party to a whisper. No view reads this: it is kept for erasures and exports.
CREATE TABLE imported_parties (
    audience_id INTEGER NOT NULL REFERENCES audiences,
    account_id INTEGER NOT NULL,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL,
    PRIMARY KEY (audience_id, account_id)
) WITHOUT ROWID;

CREATE TRIGGER erase_imported_party AFTER UPDATE OF done ON erasures WHEN new.done
BEGIN
    UPDATE lines SET addressee = 'someone' WHERE private AND addressee != '' AND audience_id IN (
        SELECT audience_id FROM imported_parties WHERE server_id = new.server_id AND account_id = new.account_id);
    DELETE FROM imported_parties WHERE server_id = new.server_id AND account_id = new.account_id;
END;
