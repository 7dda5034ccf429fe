import logging
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from crossgloss.core.logs import collected_warnings


def test_each_thread_collects_its_own_warnings():
    logger, together = logging.getLogger("crossgloss.part"), Barrier(3)

    def work(name):
        with collected_warnings() as warnings:
            together.wait()
            logger.warning("from %s", name)
            logger.info("a note")
            together.wait()
        return warnings

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(work, "abc")) == [["from a"], ["from b"], ["from c"]]
