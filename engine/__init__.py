from .messages import InputError, Message

__all__ = ["InputError", "Message"]
