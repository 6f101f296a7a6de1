var e=`kind: settings
name: project
`,t=[`fast`,`balanced`,`best`];export{t as n,e as t};