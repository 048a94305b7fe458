function report = settle(varargin)
%SETTLE Run a pattern until it dies out, stands still or repeats.
%   REPORT = lifelab.settle(A, LIMIT) runs for at most LIMIT generations, or 100,000. A is a matrix, or the name of
%   a file or of a built-in pattern. The options are those of lifelab.step.
%
%   REPORT.text says how the run ended, and REPORT.outcome has its kind, the generation since which it holds, and
%   its period. REPORT.last is the last grid, and REPORT.info goes with it.

report = lifelab.internal.split_run(lifelab.internal.finish(lifelab.internal.native('settle', varargin{:})));
end
