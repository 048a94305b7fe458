function report = identify(varargin)
%IDENTIFY Say what a pattern is.
%   REPORT = lifelab.identify(A) has the kind, name, period and speed, and all of it in words as REPORT.text. A is a
%   matrix, or the name of a file or of a built-in pattern. A matrix is a torus unless 'edges' is 'infinite'.

report = lifelab.internal.finish(lifelab.internal.native('identify', varargin{:}));
end
