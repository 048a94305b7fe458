function reply = native(name, varargin)
% Calls one of the library's functions, through the MEX file.

reply = lifelab.step({[], name}, varargin{:});
end
