import os

usable_core_count = os.cpu_count
abs_path_preserve_drive = os.path.realpath


def which(command, paths=None):
    import shutil

    return shutil.which(command, path=paths)


def mkdir_p(path):
    os.makedirs(path, exist_ok=True)


def to_string(value):
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def to_bytes(value):
    return value if isinstance(value, bytes) else value.encode()


to_unicode = to_string


def is_string(value):
    return isinstance(value, str)


def make_word_regex(word):
    return rf"\b{word}\b"


def pythonize_bool(value):
    if not isinstance(value, str):
        return bool(value)
    if value.lower() not in ("1", "true", "on", "yes", "", "0", "false", "off", "no"):
        raise ValueError(f'"{value}" is not a valid boolean')
    return value.lower() in ("1", "true", "on", "yes")
