ALTER TABLE seats ADD COLUMN seated_by INTEGER;
ALTER TABLE seats ADD COLUMN courier_id INTEGER;
ALTER TABLE cues ADD COLUMN by_courier INTEGER NOT NULL DEFAULT 0;
ALTER TABLE lines ADD COLUMN offer TEXT;  -- the buttons under a notice

-- A turn that waits for a courier.
CREATE TABLE dispatches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL REFERENCES salons,
    character_id INTEGER NOT NULL REFERENCES characters,
    asked_id INTEGER REFERENCES lines,  -- the whisper or question that it answers; NULL for a public turn
    placeholder_id INTEGER REFERENCES lines,
    cue TEXT,
    may_pass INTEGER NOT NULL DEFAULT 0,
    let_slip INTEGER NOT NULL DEFAULT 0,
    opened_at REAL NOT NULL
);
CREATE INDEX dispatches_by_salon ON dispatches (salon_id);
CREATE UNIQUE INDEX one_placeholder ON dispatches (salon_id) WHERE asked_id IS NULL;

CREATE TRIGGER remove_placeholder AFTER DELETE ON dispatches
BEGIN
    UPDATE lines SET text = '', struck = 1 WHERE id = old.placeholder_id;
END;

-- What a carrier was last given for a dispatch. Once answered, it is where their next delta starts.
CREATE TABLE packets (
    turn_id INTEGER PRIMARY KEY REFERENCES turns,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL REFERENCES salons,
    character_id INTEGER NOT NULL REFERENCES characters,
    account_id INTEGER NOT NULL,
    dispatch_id INTEGER REFERENCES dispatches ON DELETE CASCADE,  -- NULL once answered
    through INTEGER NOT NULL,
    whole INTEGER NOT NULL,
    holding TEXT NOT NULL,  -- ids and digests, never words
    outdated INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX packets_by_character ON packets (character_id);
CREATE INDEX packets_by_dispatch ON packets (dispatch_id);

CREATE TRIGGER cancel_unanswered_turn AFTER DELETE ON packets
BEGIN
    UPDATE turns SET state = 'cancelled' WHERE id = old.turn_id AND state = 'waiting';
END;

-- The reader may hold the old words, if only by way of a summary or a quote from another Salon.
CREATE TRIGGER outdate_packets AFTER UPDATE OF text ON lines WHEN new.text != old.text AND new.kind != 'notice'
BEGIN
    UPDATE packets SET outdated = 1 WHERE (through >= new.id OR turn_id = old.turn_id)
        AND character_id IN (SELECT character_id FROM audience_members WHERE audience_id = new.audience_id)
        AND salon_id IN (SELECT kin.id FROM salons s JOIN salons kin USING (campaign_id) WHERE s.id = new.salon_id);
END;
