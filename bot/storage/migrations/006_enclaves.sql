ALTER TABLE salons ADD COLUMN unattended INTEGER NOT NULL DEFAULT 0;
ALTER TABLE servers ADD COLUMN enclave_tokens INTEGER NOT NULL DEFAULT 0;  -- a day's; 0 is the default share

ALTER TABLE ledger ADD COLUMN unattended INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ledger ADD COLUMN run_id INTEGER;
CREATE INDEX ledger_by_run ON ledger (run_id) WHERE run_id IS NOT NULL;

-- Whether an Enclave is paused or closed is its Salon's state. A cap of 0 is none.
CREATE TABLE enclaves (
    salon_id INTEGER PRIMARY KEY REFERENCES salons,
    server_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    turns INTEGER NOT NULL,
    tokens INTEGER NOT NULL,
    minutes INTEGER NOT NULL,
    usd REAL NOT NULL,
    dear_only INTEGER NOT NULL,
    gap REAL NOT NULL,
    cron TEXT NOT NULL,
    freshness INTEGER NOT NULL,
    next_slot REAL,  -- every slot before it is in `slots`
    run_id INTEGER,  -- the latest
    card_id INTEGER,
    card_run_id INTEGER
);
CREATE INDEX enclaves_by_slot ON enclaves (next_slot) WHERE next_slot IS NOT NULL;
CREATE INDEX enclaves_by_server ON enclaves (server_id);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL REFERENCES enclaves,
    began_at REAL NOT NULL,
    after_line INTEGER NOT NULL,
    last_line INTEGER,
    turns INTEGER NOT NULL DEFAULT 0,
    dear_tokens INTEGER NOT NULL DEFAULT 0,
    cached_tokens INTEGER NOT NULL DEFAULT 0,
    seconds REAL NOT NULL DEFAULT 0,
    usd REAL,
    usd_held REAL NOT NULL DEFAULT 0,
    stage INTEGER NOT NULL DEFAULT 0,
    speaker_id INTEGER,
    passed TEXT NOT NULL DEFAULT '[]',
    failures INTEGER NOT NULL DEFAULT 0,
    waits_until REAL,
    resting INTEGER NOT NULL DEFAULT 0,
    ending TEXT,
    owes_recap INTEGER NOT NULL DEFAULT 0,
    recap_id INTEGER REFERENCES lines
);
CREATE INDEX runs_by_salon ON runs (salon_id, last_line);
CREATE UNIQUE INDEX one_live_run ON runs (salon_id) WHERE ending IS NULL;
CREATE INDEX runs_owing_recaps ON runs (salon_id) WHERE owes_recap;

-- The key is what keeps a slot from firing twice.
CREATE TABLE slots (
    salon_id INTEGER NOT NULL REFERENCES enclaves,
    at REAL NOT NULL,
    server_id INTEGER NOT NULL,
    fate TEXT NOT NULL,
    PRIMARY KEY (salon_id, at)
) WITHOUT ROWID;

-- A trigger, since a Salon also closes when a post finds its thread gone.
CREATE TRIGGER end_closed_enclave AFTER UPDATE OF state ON salons WHEN new.unattended AND new.state = 'closed'
BEGIN
    UPDATE runs SET ending = 'closed' WHERE salon_id = new.id AND ending IS NULL;
    UPDATE enclaves SET next_slot = NULL WHERE salon_id = new.id;
END;

-- A recap must not keep what has been taken out of the story.
CREATE TRIGGER withdraw_recap AFTER UPDATE OF text ON lines
WHEN new.text != old.text AND new.kind != 'notice' AND (SELECT public FROM audiences WHERE id = new.audience_id)
BEGIN
    UPDATE lines SET text = '', struck = 1 WHERE text != '' AND id IN (
        SELECT recap_id FROM runs WHERE salon_id = new.salon_id AND last_line >= new.id AND after_line < new.id);
END;
