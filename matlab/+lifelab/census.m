function [objects, report] = census(varargin)
%CENSUS Count the objects that random soups leave on the infinite plane.
%   [OBJECTS, REPORT] = lifelab.census(SOUPS) is a struct of columns, with the commonest object first.
%   lifelab.plot(REPORT) draws the objects. The options are 'rule', 'seed', 'size' and 'symmetry'.

given = lifelab.internal.seeded(varargin);
result = lifelab.internal.finish(lifelab.internal.native('census', given{:}));
objects = result.table;
report = result.report;
end
