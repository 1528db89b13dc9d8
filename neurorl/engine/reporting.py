"""A Brian2 function through which a network reports its progress and ends its own run.

Brian2 compiles the duration in. Stopping from inside lets one build serve runs of any length.
"""

import brian2
import numpy as np

CPP = """
inline double report_progress(double done, int agent, int agents) {
    static double least, reported = 0;
    least = agent == 0 || done < least ? done : least;
    if (agent == agents - 1 && (least >= 1 || least >= reported + 0.01)) {
        reported = least;
        std::cout << (least >= 1 ? 1 : least < 0.999 ? least : 0.999) << std::endl;
        if (least >= 1) Network::_globally_stopped = true;
    }
    return done;
}
"""


@brian2.implementation("cpp", CPP)
@brian2.check_units(done=1, agent=1, agents=1, result=1)
def report_progress(done: np.ndarray, agent: np.ndarray, agents: int) -> np.ndarray:
    if np.size(done):  # event code also runs, on no one, between events
        print(min(1.0, np.min(done)), flush=True)
        if np.min(done) >= 1:
            brian2.stop()
    return done
