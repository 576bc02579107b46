"""The ways in which asking a model can fail."""

from harness.messages import ExplainedError, Message, say


class ModelSetupError(ExplainedError):
    """The settings, the models file or a job's choice of model is wrong."""


class ModelError(ExplainedError):
    """A question to a model got no usable answer. `code` names the cause for programs."""

    def __init__(self, code: str, message: Message) -> None:
        super().__init__(message)
        self.code = code


class GatewayError(ModelError):
    """A fault of the gateway, never of the game. It is `fatal` when a person must act before a retry can work.

    `said` is the gateway's own words.
    """

    def __init__(
        self, code: str, message: Message, *, fatal: bool = False, retry_after_seconds: float = 0, said: str = ""
    ) -> None:
        super().__init__(code, message)
        self.fatal = fatal
        self.retry_after_seconds = retry_after_seconds
        self.said = said


class ImagesRefused(GatewayError):
    def __init__(self, model: str, said: str) -> None:
        message = say(
            "The model {model} refused a request with pictures. If it cannot see, give this role a vision model. "
            "The gateway said: {said}",
            model=model,
            said=said,
        )
        super().__init__("images_refused", message, fatal=True, said=said)


class LimitReached(ModelError):
    """The job has used up its calls, money or time."""


class UnreadableReply(ModelError):
    """The model answered, but not in a form that can be used. `problem` is what the model can be told."""

    def __init__(self, problem: Message, reply: str = "") -> None:
        super().__init__("unreadable_reply", say("The model's reply could not be used: {problem}", problem=problem))
        self.problem = problem
        self.reply = reply
