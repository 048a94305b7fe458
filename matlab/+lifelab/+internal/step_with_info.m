function [cells, info] = step_with_info(varargin)
% lifelab.step with two outputs. The library gives an info whenever it is given one.

if ~any(cellfun(@(item) isfield(item, 'generation'), varargin)), varargin{end + 1} = struct(); end
grid = lifelab.internal.finish(lifelab.internal.native('step', varargin{:}));
[cells, info] = lifelab.internal.split_grid(grid, true);
end
