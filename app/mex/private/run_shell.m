function output = run_shell(build, stage, command, reword)
%RUN_SHELL Run a command in sh and return what it printed, or raise that as an error.
%   STAGE ends the error's identifier. REWORD, if given, is applied to the text.

% Through a file, because MATLAB would use the user's own shell, whatever its syntax.
script = fullfile(build.work, 'command.sh');
write_text(script, sprintf('exec 2>&1 </dev/null\nexport TMPDIR=%s\n%s\n', ...
                           quoted(build.work), command));
[status, output] = system(['/bin/sh ' quoted(script)]);
output = strtrim(output);
if nargin > 3
    output = reword(output);
end
if status ~= 0
    error([build.caller ':' stage], '%s could not be built:\n%s', build.name, output);
end
end
