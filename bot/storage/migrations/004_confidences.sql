-- Whispers, letters, questions and announcements are lines like any other, with an audience of their own.
ALTER TABLE lines ADD COLUMN way TEXT NOT NULL DEFAULT 'aloud';
ALTER TABLE lines ADD COLUMN addressee TEXT NOT NULL DEFAULT '';
ALTER TABLE lines ADD COLUMN private INTEGER NOT NULL DEFAULT 0;  -- its audience is not public
ALTER TABLE lines ADD COLUMN answers INTEGER;  -- the whisper or question that it replies to
ALTER TABLE lines ADD COLUMN released INTEGER NOT NULL DEFAULT 0;  -- it may be repeated aloud
CREATE INDEX private_by_audience ON lines (audience_id, id) WHERE private;
CREATE INDEX private_by_salon ON lines (salon_id, id) WHERE private;
CREATE INDEX questions_by_salon ON lines (salon_id, id) WHERE way = 'question';
CREATE INDEX members_by_account ON audience_members (account_id) WHERE account_id IS NOT NULL;

ALTER TABLE salons ADD COLUMN feed_channel_id INTEGER;
ALTER TABLE campaigns ADD COLUMN has_whispers INTEGER NOT NULL DEFAULT 0;

-- A long private exchange closes its own chapters, which its parties read by themselves.
ALTER TABLE audiences ADD COLUMN chaptered_through INTEGER NOT NULL DEFAULT 0;
ALTER TABLE readings ADD COLUMN audience_id INTEGER REFERENCES audiences;

-- The private outbox: a line that one player, or the GMs' feed, is still to be shown.
CREATE TABLE missives (
    salon_id INTEGER NOT NULL,
    line_id INTEGER NOT NULL REFERENCES lines,
    account_id INTEGER NOT NULL,  -- 0: the feed
    server_id INTEGER NOT NULL,
    unsure INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (salon_id, line_id, account_id)
) WITHOUT ROWID;

CREATE TRIGGER deliver_private_line AFTER INSERT ON lines WHEN new.private
BEGIN
    INSERT INTO missives (salon_id, line_id, account_id, server_id)
    SELECT new.salon_id, new.id, account_id, new.server_id FROM audience_members
    WHERE audience_id = new.audience_id AND account_id IS NOT NULL
        AND NOT (new.kind = 'player' AND account_id = new.account_id)
    UNION ALL SELECT id, new.id, 0, server_id FROM salons
    WHERE id = new.salon_id AND feed_channel_id IS NOT NULL AND new.kind != 'notice';

    UPDATE campaigns SET has_whispers = 1
    WHERE new.way = 'whisper' AND NOT has_whispers AND id = (SELECT campaign_id FROM salons WHERE id = new.salon_id);
END;

-- The messages in a player's DMs that show a line, theirs and ours.
CREATE TABLE direct_messages (
    message_id INTEGER PRIMARY KEY,
    server_id INTEGER NOT NULL,
    account_id INTEGER NOT NULL,
    line_id INTEGER REFERENCES lines,  -- NULL for one that was turned away
    from_player INTEGER NOT NULL
);
CREATE INDEX direct_messages_by_account ON direct_messages (account_id);

-- A whisper or question that a character has yet to answer. Unlike a cue, nobody else may know of it.
CREATE TABLE errands (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL REFERENCES salons,
    character_id INTEGER NOT NULL REFERENCES characters,
    line_id INTEGER NOT NULL REFERENCES lines
);
CREATE INDEX errands_by_salon ON errands (salon_id);

-- A letter to a character who was not in the scene. It is read out at that character's next turn.
CREATE TABLE letters (
    id INTEGER PRIMARY KEY,
    server_id INTEGER NOT NULL,
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    character_id INTEGER NOT NULL REFERENCES characters,
    line_id INTEGER NOT NULL REFERENCES lines,
    copy_id INTEGER REFERENCES lines  -- once it has been read
);
CREATE INDEX letters_unread ON letters (campaign_id, character_id) WHERE copy_id IS NULL;
CREATE INDEX letters_by_line ON letters (line_id);

CREATE TRIGGER call_back_struck_line AFTER UPDATE OF text ON lines WHEN new.way != 'aloud' AND new.text = ''
BEGIN
    DELETE FROM errands WHERE salon_id = new.salon_id AND line_id = new.id;
    DELETE FROM missives WHERE salon_id = new.salon_id AND line_id = new.id;
    DELETE FROM letters WHERE line_id = new.id AND copy_id IS NULL;
END;

-- Characters whom a campaign's players may question, or write to off the scene.
CREATE TABLE opened_characters (
    server_id INTEGER NOT NULL,
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    character_id INTEGER NOT NULL REFERENCES characters,
    PRIMARY KEY (campaign_id, character_id)
) WITHOUT ROWID;

-- No view reads these, so an inform reaches no summary, memory or search.
CREATE TABLE informs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL REFERENCES salons,
    account_id INTEGER NOT NULL,
    addressee TEXT NOT NULL,
    text TEXT NOT NULL,
    standing INTEGER NOT NULL,
    given_at REAL NOT NULL,
    withdrawn INTEGER NOT NULL DEFAULT 0,
    posted INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX informs_by_salon ON informs (salon_id);

CREATE TABLE informs_owed (
    salon_id INTEGER NOT NULL,
    character_id INTEGER NOT NULL REFERENCES characters,
    inform_id INTEGER NOT NULL REFERENCES informs,
    server_id INTEGER NOT NULL,
    PRIMARY KEY (salon_id, character_id, inform_id)
) WITHOUT ROWID;

ALTER TABLE turns ADD COLUMN inform_ids TEXT NOT NULL DEFAULT '[]';

-- A reply that would give a secret away, with all that saving it would do.
CREATE TABLE held_replies (
    turn_id INTEGER PRIMARY KEY REFERENCES turns,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL REFERENCES salons,
    secret_id INTEGER,
    speech TEXT NOT NULL
);
CREATE INDEX held_by_salon ON held_replies (salon_id);
