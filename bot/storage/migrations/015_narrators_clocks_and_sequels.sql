-- A narrator's seat joins no audience. It reads over them, as a GM does, for as long as it narrates.
ALTER TABLE seats ADD COLUMN narrates INTEGER NOT NULL DEFAULT 0;
CREATE INDEX narrators ON seats (salon_id) WHERE narrates;

-- `outdate_packets` looks only at a line's audience.
CREATE TRIGGER outdate_narrators_packets AFTER UPDATE OF text ON lines
WHEN new.text != old.text AND new.kind != 'notice'
BEGIN
    UPDATE packets SET outdated = 1 WHERE (salon_id, character_id) IN (
        SELECT t.salon_id, t.character_id FROM salons s JOIN salons kin USING (campaign_id)
        CROSS JOIN seats t ON t.salon_id = kin.id AND t.narrates WHERE s.id = new.salon_id);
END;

-- The scenes that it continues or has taken in, as JSON. Their lines stay where they were said.
ALTER TABLE salons ADD COLUMN sources TEXT NOT NULL DEFAULT '[]';

-- The lines up to this one have been looked through for ticks. NULL while it has no story clock.
ALTER TABLE salons ADD COLUMN clocked_through INTEGER;

-- A public line that sets the story clock or moves it on.
CREATE TABLE ticks (
    salon_id INTEGER NOT NULL REFERENCES salons,
    line_id INTEGER NOT NULL REFERENCES lines,
    server_id INTEGER NOT NULL,
    moment TEXT,  -- what a GM set it to
    PRIMARY KEY (salon_id, line_id)
) WITHOUT ROWID;
CREATE INDEX clock_settings ON ticks (salon_id, line_id) WHERE moment IS NOT NULL;

-- A line's new wording may move the clock where its old one did not. The clock goes with its last setting.
CREATE TRIGGER tick_again AFTER UPDATE OF text ON lines
WHEN new.text != old.text AND new.kind != 'notice' AND NOT new.private
BEGIN
    DELETE FROM ticks WHERE salon_id = new.salon_id AND line_id = new.id;
    UPDATE salons SET clocked_through = NULL WHERE id = new.salon_id AND clocked_through IS NOT NULL
        AND NOT EXISTS (SELECT 1 FROM ticks WHERE salon_id = new.salon_id AND moment IS NOT NULL);
    INSERT INTO ticks (salon_id, line_id, server_id)
    SELECT id, new.id, server_id FROM salons WHERE id = new.salon_id AND clocked_through >= new.id AND new.text != '';
END;

-- Players who want to be pinged when a scene has waited for them.
CREATE TABLE reminders (
    salon_id INTEGER NOT NULL REFERENCES salons,
    account_id INTEGER NOT NULL,
    server_id INTEGER NOT NULL,
    hours INTEGER NOT NULL,
    look_at REAL NOT NULL,  -- none can be due before then
    sent_after INTEGER,  -- their own latest line when they were last reminded; 0 if they had none
    PRIMARY KEY (salon_id, account_id)
) WITHOUT ROWID;
CREATE INDEX reminders_by_time ON reminders (look_at);
