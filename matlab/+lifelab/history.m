function H = history(A, generations, varargin)
%HISTORY Every generation of a run.
%   H = lifelab.history(A, GENERATIONS) has A in H(:, :, 1), and generation k in H(:, :, k + 1).
%   'every', N keeps only every Nth generation. The other options are those of lifelab.step.

H = finish(native('history', A, generations, varargin{:}));
end
