"""What the Data page says and offers, and what each choice on it does to the experiment."""
