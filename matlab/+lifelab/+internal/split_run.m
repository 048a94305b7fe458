function report = split_run(report)
% The report of a run, with its last grid as the fields `last` and `info`.

report.info = [];
if ~isempty(report.last)
    [report.last, report.info] = lifelab.internal.split_grid(report.last, true);
end
end
