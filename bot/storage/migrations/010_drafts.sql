-- A generator's work, from the command until its GM saves or discards it.
CREATE TABLE drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    account_id INTEGER NOT NULL,
    title TEXT NOT NULL,
    commission TEXT NOT NULL,
    work TEXT NOT NULL,
    -- The Optimizer's: the span of public lines that it reads.
    salon_id INTEGER REFERENCES salons,
    first_line INTEGER,
    last_line INTEGER
);
CREATE INDEX drafts_by_owner ON drafts (server_id, account_id);

-- Like any note, it must not outlive the words that it was made from.
CREATE TRIGGER drop_outdated_draft AFTER UPDATE OF text ON lines
WHEN old.text != new.text AND old.kind != 'notice' AND NOT old.private
BEGIN
    DELETE FROM drafts WHERE salon_id = old.salon_id AND old.id BETWEEN first_line AND last_line;
END;
