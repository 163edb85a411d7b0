ALTER TABLE salons ADD COLUMN dice TEXT NOT NULL DEFAULT '{}';  -- who may roll, and how
ALTER TABLE seats ADD COLUMN luck TEXT;  -- the seed of rolls that were made for a reply which is not yet saved

-- A roll is a line of the Host's. One that a character made has the turn of its reply.
CREATE INDEX rolls_by_turn ON lines (turn_id) WHERE way = 'roll';

-- State is the sum of its changes, so that one can be taken back, or kept from those who did not see it made.
CREATE TABLE state_changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    tier TEXT NOT NULL,
    campaign_id INTEGER NOT NULL,  -- 0 in the server's tier
    owner_id INTEGER NOT NULL,  -- the Salon or the character, in their tiers; otherwise 0
    path TEXT NOT NULL,  -- a JSON list of keys
    value TEXT,  -- JSON. NULL removes the key
    step NUMERIC,  -- what it added to a count; NULL if its value does not hang on the one before
    audience_id INTEGER REFERENCES audiences,  -- NULL unless it was made in private
    line_id INTEGER REFERENCES lines,  -- the roll that made it; NULL for a game master's command
    account_id INTEGER,
    at REAL NOT NULL
);
CREATE INDEX state_by_place ON state_changes (server_id, campaign_id, tier, owner_id, path, audience_id);
CREATE INDEX state_by_line ON state_changes (line_id) WHERE line_id IS NOT NULL;

-- As many as the longest rewind can take back, and the one before them.
CREATE TRIGGER keep_recent_state AFTER INSERT ON state_changes
BEGIN
    DELETE FROM state_changes WHERE id IN (
        SELECT id FROM state_changes
        WHERE (server_id, campaign_id, tier, owner_id, path)
            = (new.server_id, new.campaign_id, new.tier, new.owner_id, new.path) AND audience_id IS new.audience_id
        ORDER BY id DESC LIMIT -1 OFFSET 101
    );
END;

CREATE TRIGGER forget_deleted_facts AFTER UPDATE OF deleted ON characters WHEN new.deleted
BEGIN
    DELETE FROM state_changes WHERE server_id = new.server_id AND tier = 'character' AND owner_id = new.id;
END;

-- A character's own tools are files in its vault. These are the ones that a campaign's whole table may use.
CREATE TABLE shared_tools (
    server_id INTEGER NOT NULL,
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    name TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (campaign_id, name)
) WITHOUT ROWID;
