ALTER TABLE salons ADD COLUMN tool_switches TEXT NOT NULL DEFAULT '{}';  -- by name; one that is not here has its default
ALTER TABLE enclaves ADD COLUMN destructive INTEGER NOT NULL DEFAULT 0;

-- What a character writes. A document is the entries that share a path, so that each can be withdrawn by itself.
-- A deletion is a row too, with no path or text, so that a rewind can undo it.
CREATE TABLE document_entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL,
    campaign_id INTEGER NOT NULL REFERENCES campaigns,
    character_id INTEGER NOT NULL REFERENCES characters,
    path TEXT NOT NULL,
    path_key TEXT NOT NULL,
    text TEXT NOT NULL,
    written_at REAL NOT NULL,
    account_id INTEGER,  -- the GM who wrote it by hand
    line_id INTEGER,  -- the reply that it came with; for a silent one, the line before
    deleted_by INTEGER REFERENCES document_entries ON DELETE SET NULL,
    doubts INTEGER NOT NULL DEFAULT 0,  -- changes to its sources; with any, it is withheld from its writer
    doubted_in INTEGER,  -- the Salon of the latest
    told_at REAL  -- when the GMs were told that it is withheld
);
CREATE INDEX entries_withheld ON document_entries (told_at) WHERE doubts;
CREATE INDEX entries_by_writer ON document_entries (campaign_id, character_id, path_key);
CREATE INDEX entries_by_line ON document_entries (line_id);
CREATE INDEX entries_by_deletion ON document_entries (deleted_by) WHERE deleted_by IS NOT NULL;

-- The lines that the writer had before it.
CREATE TABLE document_sources (
    entry_id INTEGER NOT NULL REFERENCES document_entries ON DELETE CASCADE,
    line_id INTEGER NOT NULL,
    server_id INTEGER NOT NULL,
    PRIMARY KEY (entry_id, line_id)
) WITHOUT ROWID;
CREATE INDEX sources_by_line ON document_sources (line_id);

-- Every change counts, unless the code that makes it has found it to be a mended typo.
CREATE TRIGGER withdraw_entries AFTER UPDATE OF text ON lines WHEN old.text != new.text AND old.kind != 'notice'
BEGIN
    DELETE FROM document_entries WHERE line_id = old.id AND new.text = ''
        AND (character_id = old.character_id OR path_key = '');
    UPDATE document_entries SET doubts = doubts + 1, doubted_in = old.salon_id
    WHERE id IN (SELECT entry_id FROM document_sources WHERE line_id = old.id);
END;

-- A summary may have told the writer anything that it ever heard the person say, so sources are not enough here.
CREATE TRIGGER erase_entries AFTER INSERT ON erasures
BEGIN
    DELETE FROM document_entries WHERE server_id = new.server_id AND text != '' AND (
        account_id = new.account_id OR account_id IS NULL AND id IN (
            SELECT e.id FROM (
                SELECT audience_id, salon_id, min(said_at) AS since FROM lines INDEXED BY lines_by_account
                WHERE account_id = new.account_id AND server_id = new.server_id AND kind != 'notice'
                GROUP BY audience_id
            ) said JOIN salons s ON s.id = said.salon_id JOIN audience_members m ON m.audience_id = said.audience_id
            JOIN document_entries e ON e.campaign_id = s.campaign_id AND e.character_id = m.character_id
            WHERE e.written_at >= said.since));
END;

CREATE TRIGGER drop_deleted_writer AFTER UPDATE OF deleted ON characters WHEN new.deleted
BEGIN
    DELETE FROM document_entries WHERE character_id = new.id;
END;
