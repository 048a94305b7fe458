function [A, info] = read(varargin)
%READ Read a pattern.
%   [A, INFO] = lifelab.read(NAME) reads a file, a built-in pattern, an apgcode or the text of a pattern. INFO has its
%   rule, edges, generation, position, name and comments. Pass INFO to the other functions, and they use those.
%
%   A is just large enough for the pattern. 'size', [ROWS COLUMNS] puts it in the centre of a grid of that size.
%   'sparse', true gives a sparse matrix. 'rule' and 'edges' take the place of the file's.

[A, info] = lifelab.internal.split_grid(lifelab.internal.finish(lifelab.internal.native('read', varargin{:})), nargout > 1);
end
