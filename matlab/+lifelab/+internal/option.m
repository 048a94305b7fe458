function [value, rest] = option(given, name, default)
% The value of one option among names and values, and the arguments without it.

value = default;
% A struct holds options, unless it is a grid's info.
for at = numel(given):-1:1
    if isstruct(given{at}) && isscalar(given{at}) && ~isfield(given{at}, 'generation')
        pairs = [fieldnames(given{at}), struct2cell(given{at})]';
        given = [given(1:at - 1), pairs(:)', given(at + 1:end)];
    end
end
rest = given;
is_it = @(item) (ischar(item) || (isa(item, 'string') && isscalar(item))) ...
    && strcmpi(strrep(item, '_', ''), strrep(name, '_', ''));
at = find(cellfun(is_it, given(1:end - 1)), 1, 'last');
if ~isempty(at)
    value = given{at + 1};
    rest(at:at + 1) = [];
end
end
