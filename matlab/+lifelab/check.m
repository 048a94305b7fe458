function mark = check(work, varargin)
%CHECK Mark your own Life function, and explain any mistake.
%   lifelab.check(@STEP) runs STEP on random grids that expose every usual mistake. STEP takes a matrix of zeros and
%   ones, and returns the next generation. The grids are tori, unless 'edges' says otherwise.
%
%   lifelab.check(B, 'start', A) marks one answer, which is a matrix or a file. 'generations' says how many steps it
%   took. With 'answer', 'counts' the work is the numbers of neighbours; 'births', 'deaths' and 'survivals' are masks.
%
%   MARK = lifelab.check(...) prints nothing. MARK.passes says whether the work is right, and MARK.text explains.

[start, given] = lifelab.internal.option(varargin, 'start', []);
if issparse(work), work = full(work); end
if isa(work, 'function_handle')
    given = [given, {'functions', func2str(work)}];
else
    given = [given, {'work', work}];
end
result = lifelab.internal.finish(lifelab.internal.native('check', given{:}, 'cells', start), {work}, lifelab.internal.option(given, 'time_limit', 10));
if nargout > 0, mark = result; else, fprintf('%s', result.text); end
end
