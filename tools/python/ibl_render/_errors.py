"""What the package raises, and what it warns with."""


class Error(Exception):
    """The base of the package's errors. The message is ready to be shown to a user."""


class InputError(Error, ValueError):
    """A bad argument, scene or file. Names the place and the cause."""


class DeviceError(Error, RuntimeError):
    """There is no usable OpenCL device, or it failed."""


class RenderWarning(UserWarning):
    """What a user should know, but what does not stop the work."""
