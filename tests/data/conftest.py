import pytest

from moodcourse.data.readers.harmonise import harmonise


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def saved(name, text):
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return {"path": str(folder / name)}

    def read(text, visits=None, subjects=None, relapse=None, **keys):
        config = {"scale": "hamd17", "subject": "id"} | keys
        config["visits"] = saved("visits.csv", text) | {"time": "week", "score": "hamd"} | (visits or {})
        for role, given_file in {"subjects": subjects, "relapse": relapse}.items():
            if given_file:
                config[role] = saved(f"{role}.csv", given_file[0]) | given_file[1]
        return harmonise("trial", config)

    return read
