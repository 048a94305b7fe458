function varargout = step(varargin)
%STEP A grid after some generations.
%   B = lifelab.step(A) is the next generation of the matrix A under Life, on a torus. A may be logical, numeric or
%   sparse, and B has its type. A stack of grids, A(:, :, k), is stepped grid by grid.
%
%   B = lifelab.step(A, GENERATIONS, NAME, VALUE, ...) takes that many steps, with these options:
%     'rule'    a rule such as 'B36/S23' or 'HighLife', or a .rule file. The default is 'B3/S23'
%     'edges'   'wrap' (the default), 'dead', 'border', 'klein', 'cross', 'sphere' or 'infinite'
%     'birth', 'survive', 'lattice', 'neighbourhood'   a rule by its parts
%     'update_chance', 'noise', 'seed'                 chances from 0 to 1, and their seed
%
%   With infinite edges, B is the smallest matrix that holds the live cells, and [B, INFO] = lifelab.step(...) says
%   in INFO.position which row and column of A its first cell lies in. Pass INFO after the generations to go on.
%   Do that under chance too: the same seed makes the same choices in each call that starts without INFO.
%
%   See also lifelab.frames, lifelab.settle.

% The MEX file of this name takes this one's place.
error('lifelab:build', 'the package has no MEX file for this system; run lifelab_build, or install a package of a release');
end
