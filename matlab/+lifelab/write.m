function text = write(varargin)
%WRITE Save a pattern.
%   lifelab.write(A, FILE) saves A in the format that the file's ending names, such as .rle, .csv or .txt.
%   lifelab.write(A, FILE, INFO) also saves what lifelab.read gave as INFO. 'rule', 'edges', 'name', 'author' and
%   'comments' can be given too. A file that has prose or several patterns is kept, unless 'overwrite' is true.
%   One that holds only a pattern, with its name and comments, is replaced if lifelab could have written it.
%
%   TEXT = lifelab.write(A, '') gives the text of an RLE file, or of the 'format' that is named.

contents = lifelab.internal.finish(lifelab.internal.native('write', varargin{:}));
if nargout > 0 || ~isempty(contents), text = contents; end
end
