function pre_install(~)
% Octave's `pkg install` calls this in the folder of the source package.

folder = fullfile(pwd, 'inst');
addpath(folder);
restore = onCleanup(@() rmpath(folder));
lifelab_build('release', fullfile(pwd, 'workspace'));
end
