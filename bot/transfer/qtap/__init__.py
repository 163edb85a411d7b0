"""Quilltap's `.qtap`. What it has no field for travels under keys of our own, which Quilltap passes over."""

FORMAT, STREAM_FORMAT = "quilltap-export", "qtap-ndjson"
OURS = "soiree"
"""On a record: the same thing in our own terms."""
RIDERS = "soireeRecords"
"""On a record: further ones of ours, of kinds that Quilltap lacks."""
REVISION = 1
"""Of our own terms. It ends the manifest's `appVersion`, as in `1.2.0-soiree.1`."""
SECTIONS = {
    "projects": "project",
    "characters": "character",
    "mountPoints": "doc_mount_point",
    "folders": "doc_mount_folder",
    "documents": "doc_mount_document",
    "blobs": "doc_mount_blob",
    "chats": "chat",
    "memories": "memory",
}
"""The arrays of a single JSON file, and the kinds that their items have in a stream."""
