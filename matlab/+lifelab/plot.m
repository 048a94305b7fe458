function plot(A, varargin)
%PLOT Draw a grid, or the chart of an experiment.
%   lifelab.plot(A) draws a grid in the current axes, with hexagons or triangles if its rule has them. The options
%   are those of lifelab.step, and 'look', 'title', 'counts', 'grid_lines', 'pixels' and 'generations'.
%
%   lifelab.plot(REPORT) draws the chart of lifelab.batch, lifelab.census or lifelab.bench.
%
%   With 'file', NAME the picture is saved instead, as .png or, for a grid, as .svg.

if isstruct(A)
    if ~isfield(A, 'chart')
        error('lifelab:input', 'only the report of a batch, a census or a benchmark has a chart; it is the second output');
    end
    lifelab.internal.show(lifelab.internal.finish(lifelab.internal.native('chart', A.chart, varargin{:})));
else
    given = lifelab.internal.with_default(varargin, 'look', 'light');
    lifelab.internal.show(lifelab.internal.finish(lifelab.internal.native('picture', A, given{:})));
end
end
