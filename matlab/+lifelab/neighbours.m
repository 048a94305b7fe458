function N = neighbours(varargin)
%NEIGHBOURS Each cell's number of live neighbours.
%   N = lifelab.neighbours(A, NAME, VALUE, ...) takes the rule and the edges as lifelab.step does.

N = lifelab.internal.finish(lifelab.internal.native('neighbours', varargin{:}));
end
