function H = frames(A, generations, varargin)
%FRAMES Every generation of a run.
%   H = lifelab.frames(A, GENERATIONS) has A in H(:, :, 1), and generation k in H(:, :, k + 1).
%   'every', N keeps only every Nth generation. The other options are those of lifelab.step.

if nargin < 2, generations = 50; end
H = lifelab.internal.finish(lifelab.internal.native('history', A, generations, varargin{:}));
end
