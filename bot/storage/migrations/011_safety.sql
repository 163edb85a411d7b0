ALTER TABLE servers ADD COLUMN rules TEXT NOT NULL DEFAULT '{}';
ALTER TABLE servers ADD COLUMN left_at REAL;  -- when the bot found itself no longer a member

ALTER TABLE salons ADD COLUMN mature INTEGER NOT NULL DEFAULT 0;
ALTER TABLE salons ADD COLUMN owner_id INTEGER;  -- the player whose chat it is
ALTER TABLE salons ADD COLUMN has_proxies INTEGER NOT NULL DEFAULT 0;
ALTER TABLE campaigns ADD COLUMN mature INTEGER NOT NULL DEFAULT 0;  -- one of its Salons has ever been

ALTER TABLE lines ADD COLUMN mature INTEGER NOT NULL DEFAULT 0;  -- the Concierge routes its answers
ALTER TABLE lines ADD COLUMN proxied INTEGER NOT NULL DEFAULT 0;  -- its speaker is one of its account's proxies
ALTER TABLE audience_members ADD COLUMN proxy TEXT NOT NULL DEFAULT '';
CREATE INDEX lines_by_account ON lines (account_id, salon_id) WHERE account_id IS NOT NULL;
CREATE INDEX lines_by_age ON lines (server_id, said_at) WHERE text != '';
CREATE INDEX lines_by_proxy ON lines (account_id, server_id, speaker) WHERE proxied;

-- One account may be in an audience as two of its proxies.
DROP TRIGGER deliver_private_line;
CREATE TRIGGER deliver_private_line AFTER INSERT ON lines WHEN new.private
BEGIN
    INSERT INTO missives (salon_id, line_id, account_id, server_id)
    SELECT new.salon_id, new.id, account_id, new.server_id FROM audience_members
    WHERE audience_id = new.audience_id AND account_id IS NOT NULL
        AND NOT (new.kind = 'player' AND account_id = new.account_id)
    UNION SELECT id, new.id, 0, server_id FROM salons
    WHERE id = new.salon_id AND feed_channel_id IS NOT NULL AND new.kind != 'notice';

    UPDATE campaigns SET has_whispers = 1
    WHERE new.way = 'whisper' AND NOT has_whispers AND id = (SELECT campaign_id FROM salons WHERE id = new.salon_id);
END;

-- Lines and veils. The account is never shown: it is there so that an erasure finds them.
CREATE TABLE boundaries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    account_id INTEGER NOT NULL,
    is_veil INTEGER NOT NULL,
    topic TEXT NOT NULL
);
CREATE INDEX boundaries_by_campaign ON boundaries (campaign_id);

CREATE TABLE sanctions (
    server_id INTEGER NOT NULL,
    account_id INTEGER NOT NULL,
    campaign_id INTEGER NOT NULL,  -- 0: every campaign of the server
    until REAL,  -- NULL: a ban
    PRIMARY KEY (server_id, account_id, campaign_id)
) WITHOUT ROWID;

CREATE TABLE consents (
    server_id INTEGER NOT NULL,
    account_id INTEGER NOT NULL,
    at REAL NOT NULL,
    shown TEXT NOT NULL,
    PRIMARY KEY (server_id, account_id)
) WITHOUT ROWID;

CREATE TABLE closed_doors (  -- those who want no DMs
    server_id INTEGER NOT NULL,
    account_id INTEGER NOT NULL,
    PRIMARY KEY (server_id, account_id)
) WITHOUT ROWID;

-- Who set off which turn, for quotas and for usage.
CREATE TABLE askers (
    server_id INTEGER NOT NULL,
    account_id INTEGER NOT NULL,
    at REAL NOT NULL,
    turn_id INTEGER NOT NULL,
    share REAL NOT NULL,
    PRIMARY KEY (server_id, account_id, at, turn_id)
) WITHOUT ROWID;
CREATE INDEX askers_by_turn ON askers (turn_id);

CREATE TRIGGER note_askers AFTER INSERT ON turns
BEGIN
    INSERT INTO askers SELECT DISTINCT new.server_id, value, new.began_at, new.id, 1.0 / json_array_length(new.asker_ids)
    FROM json_each(new.asker_ids);
END;

-- What a player reported or the Concierge found, with the words as they then stood.
CREATE TABLE flags (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL REFERENCES salons,
    at REAL NOT NULL,
    reporter_id INTEGER,  -- NULL: the Concierge
    reason TEXT NOT NULL,
    line_id INTEGER,
    turn_id INTEGER,  -- of a held reply
    account_id INTEGER,
    speaker TEXT NOT NULL,
    text TEXT NOT NULL,
    private INTEGER NOT NULL,
    withheld INTEGER NOT NULL,  -- it is not in the story until someone allows it
    settled INTEGER NOT NULL
);
CREATE INDEX flags_open ON flags (salon_id) WHERE NOT settled;
CREATE INDEX flags_by_line ON flags (line_id);

CREATE TRIGGER settle_held_reply AFTER DELETE ON held_replies
BEGIN
    UPDATE flags SET settled = 1 WHERE salon_id = old.salon_id AND NOT settled AND turn_id = old.turn_id;
END;

-- It has a row while the operator names a classifier.
CREATE TABLE concierge_on_duty (id INTEGER PRIMARY KEY);

CREATE TABLE lines_to_review (
    ticket INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL,
    line_id INTEGER NOT NULL UNIQUE
);
CREATE INDEX reviews_by_salon ON lines_to_review (salon_id);

CREATE TRIGGER review_new_line AFTER INSERT ON lines
WHEN EXISTS (SELECT 1 FROM concierge_on_duty) AND new.text != '' AND (new.kind IN ('player', 'character') OR new.way != 'aloud')
BEGIN
    INSERT INTO lines_to_review (server_id, salon_id, line_id) VALUES (new.server_id, new.salon_id, new.id);
END;

CREATE TRIGGER review_changed_line AFTER UPDATE OF text ON lines
WHEN EXISTS (SELECT 1 FROM concierge_on_duty) AND new.text != old.text AND new.kind != 'notice'
BEGIN
    DELETE FROM lines_to_review WHERE line_id = new.id;
    INSERT INTO lines_to_review (server_id, salon_id, line_id)
    SELECT new.server_id, new.salon_id, new.id WHERE new.text != '';
END;

-- The outbox of the moderators' log.
CREATE TABLE log_entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    text TEXT NOT NULL,
    flag_id INTEGER,  -- whose words go with it, where they may
    alert_ids TEXT NOT NULL  -- who gets it by DM if the server has no log
);

CREATE TABLE erasures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    account_id INTEGER NOT NULL,
    at REAL NOT NULL,
    done INTEGER NOT NULL DEFAULT 0
);

-- It has a row while the file may still hold deleted words.
CREATE TABLE scrub_owed (id INTEGER PRIMARY KEY);

ALTER TABLE characters ADD COLUMN owner_id INTEGER;  -- the player who wrote it
ALTER TABLE characters ADD COLUMN chats INTEGER NOT NULL DEFAULT 0;  -- any player may open a chat with it

-- A player's own character, until a GM decides.
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    account_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    filename TEXT NOT NULL,
    content BLOB NOT NULL
);
