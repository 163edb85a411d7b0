-- Lorebooks and pages that game masters attached. A row never changes, so its id names its content.
CREATE TABLE lore (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    scope TEXT NOT NULL,
    owner_id INTEGER NOT NULL,  -- the character, Salon, campaign or server
    form TEXT NOT NULL,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    content BLOB NOT NULL,
    UNIQUE (scope, owner_id, name_key)
);
CREATE INDEX lore_by_server ON lore (server_id);

-- How a character's timed lore stood after a turn that read up to this line.
CREATE TABLE lore_timers (
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL REFERENCES salons ON DELETE CASCADE,
    character_id INTEGER NOT NULL REFERENCES characters ON DELETE CASCADE,
    line_id INTEGER NOT NULL,
    timers TEXT NOT NULL,
    PRIMARY KEY (salon_id, character_id, line_id)
) WITHOUT ROWID;

CREATE TRIGGER keep_recent_lore_timers AFTER INSERT ON lore_timers
BEGIN
    DELETE FROM lore_timers WHERE salon_id = new.salon_id AND character_id = new.character_id AND line_id <= (
        SELECT line_id FROM lore_timers WHERE salon_id = new.salon_id AND character_id = new.character_id
        ORDER BY line_id DESC LIMIT 1 OFFSET 200
    );
END;
