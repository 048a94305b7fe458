function [cells, info] = split_grid(grid, has_info)
% The matrix and the info of a grid. A caller that takes no info is warned if later calls would use another rule.

cells = grid.cells;
info = grid.info;
if ~has_info && ~strcmp(info.rule, 'B3/S23')
    warning('lifelab:notice', ['the pattern''s rule is %s, which a matrix does not hold; take a second output, as in ' ...
        '[A, info], and pass info to the other functions'], regexprep(info.rule, '\n.*', ''));
end
end
