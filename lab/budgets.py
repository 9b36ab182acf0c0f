"""How much memory the server gives to uploads and results."""

VISITOR_BYTES = 400 * 2**20
SHARED_BYTES = 300 * 2**20
PROCESS_BYTES = 2048 * 2**20
