function animate(A, generations, varargin)
%ANIMATE Show a run, or save it as a GIF.
%   lifelab.animate(A, GENERATIONS) draws each generation in the current axes. It stops early if the grid dies out
%   or stands still, and says how the run ended. Ctrl-C stops it too.
%
%   'delay' is the seconds for each generation, and is 0.1 by default. 'every', N shows every Nth generation.
%   'file', NAME saves a GIF instead. The other options are those of lifelab.plot.

if nargin < 2, generations = 50; end
[delay, still] = lifelab.internal.option(lifelab.internal.with_default(varargin, 'look', 'yellow'), 'delay', 0.1);
[every, still] = lifelab.internal.option(still, 'every', []);
plan = lifelab.internal.finish(lifelab.internal.native('animation', A, generations, still{:}, 'delay', delay, 'every', every));
if isempty(plan), return, end
still = [lifelab.internal.with_default(still, 'title', 'Generation {generation}'), {'region', plan.region, 'seed', plan.seed}];
for generation = 0:plan.every:plan.last
    clock = tic;
    lifelab.internal.show(lifelab.internal.finish(lifelab.internal.native('picture', A, still{:}, 'generations', generation)));
    pause(max(0, delay - toc(clock)));
end
disp(plan.text)
end
