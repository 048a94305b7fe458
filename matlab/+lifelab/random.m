function [A, info] = random(varargin)
%RANDOM A grid that is filled at random.
%   A = lifelab.random(SIZE, 'density', 0.3) makes each cell alive with that chance. SIZE is one side, or
%   [ROWS COLUMNS]. With 'count', 50 there are exactly that many live cells. The default is 50 cells in 12 by 12.
%
%   'seed', N gives the cells of the command `lifelab run --seed N`. Without it, the seed comes from randi.
%   'sparse', true gives a sparse matrix, whose cost follows its live cells.
%
%   [A, INFO] = lifelab.random(..., 'rule', RULE, 'edges', EDGES) keeps those in INFO, for the other functions.

given = lifelab.internal.seeded(varargin);
[A, info] = lifelab.internal.split_grid(lifelab.internal.finish(lifelab.internal.native('random', given{:})), nargout > 1);
end
