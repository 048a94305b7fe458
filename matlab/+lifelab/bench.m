function [runs, report] = bench(varargin)
%BENCH Time your own Life functions, and test which is faster.
%   lifelab.bench(@FIRST, @SECOND, ...) times the functions and lifelab on the same random grids, and prints the
%   result. The functions are as for lifelab.check, and a wrong answer is an error.
%
%   The options are 'size', which may be a vector, 'density' or 'count', 'start', 'rule', 'edges', 'generations',
%   'replicates' and 'seed'. 'names' is a cell array of what to call the functions, and 'engines' is one of
%   lifelab's own methods to time, such as {'loop', 'shifted'}.
%
%   [RUNS, REPORT] = lifelab.bench(...) prints nothing. RUNS has the time of each run, REPORT has the summary and the
%   tests, and lifelab.plot(REPORT) draws the times.

is_function = cellfun(@(item) isa(item, 'function_handle'), varargin);
functions = varargin(is_function);
[start, given] = lifelab.internal.option(varargin(~is_function), 'start', []);
if isempty(start), given = lifelab.internal.seeded(given); end
[names, given] = lifelab.internal.option(given, 'names', cellfun(@func2str, functions, 'UniformOutput', false));
if numel(cellstr(names)) ~= numel(functions), error('lifelab:input', 'give one name for each function'); end
result = lifelab.internal.finish(lifelab.internal.native('bench', given{:}, 'functions', names, 'cells', start), functions, ...
    lifelab.internal.option(given, 'time_limit', 10));
if nargout > 0
    runs = result.table;
    report = result.report;
else
    fprintf('%s', result.report.text);
end
end
