function list = patterns(varargin)
%PATTERNS List the built-in patterns.
%   LIST = lifelab.patterns(QUERY) is a struct of columns, for the patterns that match every word of QUERY.

list = lifelab.internal.finish(lifelab.internal.native('patterns', varargin{:}));
end
