import json
import subprocess
import sys

PROGRAM = """
import logging
from agentlayer.core.process import configure_logs
from agentlayer.core.settings import Settings

configure_logs(Settings(_env_file=None, log_format="JSON "))
logging.getLogger("agentlayer.runs").info("Two\\nlines", extra={"site": "larch"})
logging.getLogger("elsewhere").info("A library's chatter")
"""


def test_each_record_is_one_json_line():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    (record,) = map(json.loads, done.stderr.splitlines())
    assert (record["level"], record["message"], record["site"]) == ("INFO", "Two\nlines", "larch")
    assert record["timestamp"]
