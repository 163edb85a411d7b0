-- A character's own items are files in its vault. These are the ones that a campaign's whole cast may wear.
CREATE TABLE shared_items (
    id INTEGER PRIMARY KEY,
    server_id INTEGER NOT NULL,
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    item_id TEXT NOT NULL,
    item TEXT NOT NULL,
    UNIQUE (campaign_id, item_id)
);

-- All that a character has on after each change. The latest holds; with none, it wears its defaults.
CREATE TABLE dressings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL REFERENCES salons,
    character_id INTEGER NOT NULL REFERENCES characters,
    worn TEXT,  -- NULL: its defaults
    choosing_until REAL,
    after_line INTEGER NOT NULL,  -- the newest line of any Salon at the time
    line_id INTEGER REFERENCES lines,  -- the reply in which it changed
    notice_id INTEGER REFERENCES lines
);
CREATE INDEX dressings_by_seat ON dressings (salon_id, character_id, id);
CREATE INDEX dressings_by_line ON dressings (line_id) WHERE line_id IS NOT NULL;

-- A trigger, so that a rewind, a strike and a deleted message all undo the change alike.
CREATE TRIGGER undo_struck_dressing AFTER UPDATE OF text ON lines WHEN new.kind = 'character' AND new.text = ''
BEGIN
    UPDATE lines SET text = '', struck = 1
    WHERE id IN (SELECT notice_id FROM dressings WHERE line_id = new.id) AND text != '';
    DELETE FROM dressings WHERE line_id = new.id;
END;
