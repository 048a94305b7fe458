function lifelab_build(profile, workspace)
%LIFELAB_BUILD Compile the package's MEX file.
%   LIFELAB_BUILD needs Rust, from https://rustup.rs, and a C compiler that works with MEX. It takes a few minutes.
%   The packages of a release have the MEX file already.
%
%   LIFELAB_BUILD(PROFILE, WORKSPACE) uses another of Cargo's profiles, and the Rust source in another folder.

here = fileparts(mfilename('fullpath'));
if nargin < 1, profile = 'release'; end
if nargin < 2, workspace = fileparts(here); end
is_octave = exist('OCTAVE_VERSION', 'builtin') > 0;

% On Windows, the library must be built for the tools that will link it: GNU's or Microsoft's.
target = '';
archive = 'liblifelab_c.a';
if ispc && (is_octave || uses_mingw())
    target = 'x86_64-pc-windows-gnu';
elseif ispc
    archive = 'lifelab_c.lib';
end
built = getenv('CARGO_TARGET_DIR');
if isempty(built), built = fullfile(workspace, 'target'); end
built = fullfile(built, target, regexprep(profile, '^dev$', 'debug'));
list = fullfile(built, 'lifelab_c.libraries');

previous = cd(workspace);
restore = onCleanup(@() cd(previous));
command = sprintf('cargo rustc --locked --package lifelab-c --profile %s %s -- --print "native-static-libs=%s"', ...
    profile, regexprep(target, '^x', '--target x'), list);
if system(command) ~= 0
    error('lifelab:build', 'Cargo could not build the library. Rust is at https://rustup.rs.');
end

% Both compilers split a path at its blanks, so they work in a folder that has copies of all that they need.
scratch = tempname;
mkdir(scratch);
copyfile(fullfile(built, archive), scratch);
copyfile(fullfile(here, 'src', 'step.c'), scratch);
copyfile(fullfile(workspace, 'bindings', 'c', 'include', 'lifelab.h'), scratch);
libraries = strtrim(fileread(list));
cd(scratch);
if is_octave
    libraries = strsplit(regexprep(libraries, '-framework ', '-Wl,-framework,'));
    mex('-s', 'step.c', archive, libraries{:});
else
    mex('step.c', archive, ['LINKLIBS=$LINKLIBS ' libraries]);
end
cd(previous);
movefile(fullfile(scratch, ['step.' mexext]), fullfile(here, '+lifelab'), 'f');
delete(fullfile(scratch, '*'));
rmdir(scratch);
end

function is_so = uses_mingw()
compiler = mex.getCompilerConfigurations('C', 'Selected');
is_so = ~isempty(compiler) && strncmpi(compiler(1).ShortName, 'mingw', 5);
end
