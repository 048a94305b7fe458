function [runs, report] = batch(varargin)
%BATCH Run many random grids to their end.
%   [RUNS, REPORT] = lifelab.batch(SIZES, 'density', 0.1:0.1:0.9, 'replicates', 40) makes that many runs for every
%   combination of the values. RUNS is a struct of columns, with a row for each run. REPORT.summary has a row for
%   each combination, and lifelab.plot(REPORT) draws it.
%
%   SIZES is a vector of the sides of squares, or a cell array of [ROWS COLUMNS]. 'density', 'count',
%   'update_chance' and 'noise' take vectors, and 'rule' and 'edges' take cell arrays. A run stops after 'limit'
%   generations. 'exact', true runs all of them, and 'series', true keeps every population in REPORT.series.

given = lifelab.internal.seeded(varargin);
result = lifelab.internal.finish(lifelab.internal.native('batch', given{:}));
runs = result.table;
report = result.report;
end
