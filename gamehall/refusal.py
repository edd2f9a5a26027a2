"""The one way to say no."""


class Refusal(Exception):
    """A request that is turned down, having changed nothing.

    `code` is stable and meant for programs; `message` names the cause for people. `status` is
    the HTTP status, from which a WebSocket's close code also follows.
    """

    def __init__(self, code: str, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.status = status

    def as_json(self) -> dict[str, str]:
        return {"error": self.code, "message": self.message}


def untraced[E: BaseException](error: E) -> E:
    """For an error that is kept in a variable, where its traceback would make a reference cycle.

    That would hold on to every frame's variables, a client's whole message among them.
    """
    error.__traceback__ = error.__context__ = None
    if isinstance(error, BaseExceptionGroup):
        for part in error.exceptions:
            untraced(part)
    return error


class StartupError(Exception):
    """Why the server cannot start, in one line for the operator."""


def no_such_room() -> Refusal:
    return Refusal("no_such_room", "There is no such room. Check the link.", 404)


def rate_limited(what: str) -> Refusal:
    return Refusal("rate_limited", f"Too many {what}. Slow down and try again.", 429)


def server_full(what: str) -> Refusal:
    return Refusal("server_full", f"The server has too many {what}. Try again shortly.", 503)


def store_unavailable() -> Refusal:
    message = "The server cannot save games just now, so nothing was changed. Try again shortly."
    return Refusal("store_unavailable", message, 503)


def internal() -> Refusal:
    return Refusal("internal", "The server made a mistake and logged it. Nothing changed.", 500)


def restarting() -> Refusal:
    return Refusal("store_unavailable", "The server is restarting. Try again shortly.", 503)


def room_broken() -> Refusal:
    return Refusal("internal", "This game met a fault and cannot go on. The host has it.", 500)


def outcome_unknown() -> Refusal:
    message = "The server for this game went away, and may have done this first. Look again."
    return Refusal("outcome_unknown", message, 503)
