ALTER TABLE seats ADD COLUMN subprompts TEXT NOT NULL DEFAULT '[]';  -- the keys of those that are ticked

ALTER TABLE salons ADD COLUMN safeguards INTEGER NOT NULL DEFAULT 1;

-- Roleplay templates, as JSON. A Salon with none goes by its campaign's.
ALTER TABLE salons ADD COLUMN template TEXT;
ALTER TABLE campaigns ADD COLUMN template TEXT NOT NULL DEFAULT '{}';

CREATE TABLE campaign_scenarios (
    server_id INTEGER NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    text TEXT NOT NULL,
    is_default INTEGER NOT NULL,  -- a new Salon starts with it
    UNIQUE (campaign_id, name_key)
);
