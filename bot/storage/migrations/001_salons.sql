-- Times are seconds since 1970, in UTC. Discord's ids are integers.

CREATE TABLE servers (
    id INTEGER PRIMARY KEY,
    gm_role_id INTEGER,
    zone_name TEXT,
    caps_lifted_until REAL,
    has_starters INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE campaigns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    age_restricted INTEGER NOT NULL,
    instructions TEXT NOT NULL DEFAULT '',
    UNIQUE (server_id, name_key)
);

CREATE TABLE campaign_gms (
    server_id INTEGER NOT NULL,
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    account_id INTEGER NOT NULL,
    PRIMARY KEY (campaign_id, account_id)
) WITHOUT ROWID;

CREATE TABLE characters (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    folder TEXT NOT NULL,
    deleted INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX characters_by_name ON characters (server_id, name_key) WHERE NOT deleted;

-- Where Discord serves a portrait from, and the message that keeps it there.
CREATE TABLE portraits (
    server_id INTEGER NOT NULL,
    digest TEXT NOT NULL,
    url TEXT NOT NULL,
    channel_id INTEGER NOT NULL,
    message_id INTEGER NOT NULL,
    PRIMARY KEY (server_id, digest)
) WITHOUT ROWID;
CREATE INDEX portraits_by_message ON portraits (message_id);

CREATE TABLE personas (
    server_id INTEGER NOT NULL,
    account_id INTEGER NOT NULL,
    campaign_id INTEGER NOT NULL,  -- 0: every campaign of the server
    name TEXT NOT NULL,
    description TEXT NOT NULL,
    PRIMARY KEY (server_id, account_id, campaign_id)
) WITHOUT ROWID;

CREATE TABLE onlookers (
    server_id INTEGER NOT NULL,
    account_id INTEGER NOT NULL,
    PRIMARY KEY (server_id, account_id)
) WITHOUT ROWID;

CREATE TABLE salons (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    channel_id INTEGER NOT NULL,
    parent_id INTEGER,
    private_thread INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'open',
    pace TEXT NOT NULL DEFAULT 'every line',
    length TEXT NOT NULL DEFAULT 'medium',
    chain_cap INTEGER NOT NULL DEFAULT 4,
    scenario TEXT NOT NULL DEFAULT '',
    greeting TEXT,
    begun INTEGER NOT NULL DEFAULT 0,
    disclosure TEXT NOT NULL DEFAULT '',
    audience_id INTEGER,
    floor TEXT NOT NULL DEFAULT '{}',
    opened_after INTEGER NOT NULL,  -- no message up to this one belongs to it
    skip_through INTEGER NOT NULL  -- catching up takes no message up to this one
);
CREATE UNIQUE INDEX salons_by_channel ON salons (channel_id) WHERE state != 'closed';
CREATE INDEX salons_by_campaign ON salons (campaign_id);

CREATE TABLE seats (
    id INTEGER PRIMARY KEY,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL REFERENCES salons,
    character_id INTEGER NOT NULL REFERENCES characters,
    status TEXT NOT NULL,
    profile TEXT,
    prompt TEXT,
    talkativeness REAL,
    window_from INTEGER NOT NULL DEFAULT 0,
    UNIQUE (salon_id, character_id)
);
CREATE INDEX seats_by_character ON seats (character_id);

-- An audience never changes: when someone comes or goes, the Salon moves to another.
CREATE TABLE audiences (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL REFERENCES salons,
    public INTEGER NOT NULL,
    members TEXT NOT NULL,  -- a canonical spelling of its rows in audience_members
    after_line INTEGER NOT NULL DEFAULT 0,  -- no line up to this one is said to it
    UNIQUE (salon_id, public, members)
);

CREATE TABLE audience_members (
    server_id INTEGER NOT NULL,
    audience_id INTEGER NOT NULL REFERENCES audiences,
    character_id INTEGER REFERENCES characters,
    account_id INTEGER,
    CHECK ((character_id IS NULL) != (account_id IS NULL))
);
CREATE INDEX members_by_audience ON audience_members (audience_id, character_id, account_id);

CREATE TABLE lines (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL REFERENCES salons,
    audience_id INTEGER NOT NULL REFERENCES audiences,
    kind TEXT NOT NULL,
    speaker TEXT NOT NULL,
    text TEXT NOT NULL,  -- empty when struck or wholly out of character
    said_at REAL NOT NULL,
    character_id INTEGER REFERENCES characters,
    account_id INTEGER,
    turn_id INTEGER,
    follows INTEGER,
    speaks INTEGER NOT NULL DEFAULT 0,
    to_character_id INTEGER,
    to_player INTEGER NOT NULL DEFAULT 0,
    pictures INTEGER NOT NULL DEFAULT 0,
    message_id INTEGER,  -- a player's own message
    digest TEXT,  -- of that message, to tell an edit from a mere update
    struck INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX story_by_salon ON lines (salon_id, id, audience_id) WHERE text != '' AND kind != 'notice';
CREATE UNIQUE INDEX lines_by_message ON lines (message_id) WHERE message_id IS NOT NULL;
CREATE INDEX messages_by_salon ON lines (salon_id, message_id) WHERE message_id IS NOT NULL;

CREATE TABLE pictures (
    id INTEGER PRIMARY KEY,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL,
    line_id INTEGER NOT NULL REFERENCES lines,
    jpeg BLOB NOT NULL
);
CREATE INDEX pictures_by_line ON pictures (line_id);
CREATE INDEX pictures_by_salon ON pictures (salon_id);

CREATE TRIGGER keep_recent_pictures AFTER INSERT ON pictures
BEGIN
    DELETE FROM pictures WHERE salon_id = new.salon_id AND id <= (
        SELECT id FROM pictures WHERE salon_id = new.salon_id ORDER BY id DESC LIMIT 1 OFFSET 20
    );
END;

-- Every wording that a regenerated or edited line has had.
CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    server_id INTEGER NOT NULL,
    line_id INTEGER NOT NULL REFERENCES lines,
    text TEXT NOT NULL,
    turn_id INTEGER
);
CREATE INDEX versions_by_line ON versions (line_id);

CREATE TABLE posts (
    message_id INTEGER PRIMARY KEY,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL REFERENCES salons,
    line_id INTEGER NOT NULL REFERENCES lines,
    webhook_id INTEGER,
    digest TEXT NOT NULL
);
CREATE INDEX posts_by_line ON posts (line_id);
CREATE INDEX posts_by_salon ON posts (salon_id);

-- Lines that Discord does not yet show as they stand.
CREATE TABLE outbox (
    salon_id INTEGER NOT NULL,
    line_id INTEGER NOT NULL REFERENCES lines,
    server_id INTEGER NOT NULL,
    superseded TEXT NOT NULL DEFAULT '[]',  -- what the line said before each change while it waited
    unsure INTEGER NOT NULL DEFAULT 0,  -- a post may have been made and not recorded
    PRIMARY KEY (salon_id, line_id)
) WITHOUT ROWID;

-- Triggers, so that no code can save or change a line and forget to deliver it.
CREATE TRIGGER deliver_new_line AFTER INSERT ON lines
WHEN new.kind != 'player' AND (SELECT public FROM audiences WHERE id = new.audience_id)
BEGIN
    INSERT INTO outbox (salon_id, line_id, server_id) VALUES (new.salon_id, new.id, new.server_id);
END;

CREATE TRIGGER deliver_changed_line AFTER UPDATE OF text ON lines
WHEN new.kind != 'player' AND (SELECT public FROM audiences WHERE id = new.audience_id)
BEGIN
    INSERT INTO outbox (salon_id, line_id, server_id) VALUES (new.salon_id, new.id, new.server_id)
    ON CONFLICT DO UPDATE SET superseded = json_insert(superseded, '$[#]', old.text);
END;

CREATE TABLE cues (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL REFERENCES salons,
    kind TEXT NOT NULL,
    character_id INTEGER NOT NULL REFERENCES characters,
    account_id INTEGER NOT NULL,
    line_id INTEGER REFERENCES lines,
    hint TEXT NOT NULL
);
CREATE INDEX cues_by_salon ON cues (salon_id);

CREATE TABLE turns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL REFERENCES salons,
    character_id INTEGER NOT NULL REFERENCES characters,
    state TEXT NOT NULL,
    input_ids TEXT NOT NULL,
    asker_ids TEXT NOT NULL,
    profile TEXT,
    began_at REAL NOT NULL
);
CREATE INDEX turns_asking ON turns (salon_id) WHERE state = 'asking';

CREATE TABLE prompts (
    turn_id INTEGER PRIMARY KEY REFERENCES turns,
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX prompts_by_salon ON prompts (salon_id);

CREATE TRIGGER keep_recent_prompts AFTER INSERT ON prompts
BEGIN
    DELETE FROM prompts WHERE salon_id = new.salon_id AND turn_id <= (
        SELECT turn_id FROM prompts WHERE salon_id = new.salon_id ORDER BY turn_id DESC LIMIT 1 OFFSET 20
    );
END;

-- Until a call is settled, `tokens` and `usd` hold its worst case.
CREATE TABLE ledger (
    id INTEGER PRIMARY KEY,
    server_id INTEGER,
    salon_id INTEGER,
    character_id INTEGER,
    turn_id INTEGER,
    purpose TEXT NOT NULL,
    model TEXT NOT NULL,
    at REAL NOT NULL,
    tokens INTEGER NOT NULL,
    usd REAL,
    cached_tokens INTEGER NOT NULL DEFAULT 0,
    completion_tokens INTEGER NOT NULL DEFAULT 0,
    settled INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX ledger_by_time ON ledger (at);
CREATE INDEX ledger_by_turn ON ledger (turn_id);

-- Things that the Host says only once.
CREATE TABLE said_once (
    server_id INTEGER NOT NULL,
    salon_id INTEGER NOT NULL,
    topic TEXT NOT NULL,
    until REAL NOT NULL,
    PRIMARY KEY (salon_id, topic)
) WITHOUT ROWID;
