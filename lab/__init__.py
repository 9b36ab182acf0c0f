"""The product without a framework: what each screen says and offers, for a session that it is handed."""
